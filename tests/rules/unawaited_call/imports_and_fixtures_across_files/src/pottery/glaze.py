mix = make_native_function()
