"""The semantic model: what names refer to, what values are, and what runs when.

Everything is worked out lazily, by reading source. Analysed code is never imported.
"""
