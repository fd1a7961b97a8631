import logging
import threading


def announce(parcel, listener):
    def tell():
        try:
            listener(parcel)
        except Exception:
            logging.exception("a listener failed")

    thread = threading.Thread(target=tell)
    thread.start()
    return thread
