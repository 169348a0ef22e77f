"""From text to cells, in steps that each decide one thing.

    decoding     bytes become lines
    sections     fences and headers part the grids; `titles` stand above them, with their `claims`
    dialects     a grid's layout is decided, once: its `edges`, its `labels` and its `spaces`
    readers      that dialect's reader gives a `Sheet`: rows of symbols
    meanings     one of the `alphabets` turns the symbols into cells, and the claims are checked

The earlier steps ask the alphabet too, but only to tell cells from the text around them: which
words could be cells, and whether anything but a blank marks a safe one.

A text has one reading or is refused; where it has two, the refusal is a `Doubt`.
"""
