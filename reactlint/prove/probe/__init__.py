"""What runs inside the project's pytest, from a copy under another name.

It may import only the standard library and pytest, and must work from Python 3.8 and pytest 6.2.
"""
