import time


def await_heat(kiln):
    for _ in range(50):
        if kiln.hot:
            break
        time.sleep(0.01)


def await_glaze(kiln):
    for _ in range(50):  # expect: poll-never-fails
        if kiln.glazed:
            break
        time.sleep(0.01)
