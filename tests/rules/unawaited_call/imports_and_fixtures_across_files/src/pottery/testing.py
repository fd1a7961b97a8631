from native import expect_hot, pause
