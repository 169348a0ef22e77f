"""From text to cells, in steps that each decide one thing.

    decoding     bytes become lines
    sections     fences and headers part the grids, with titles above them and their `claims`
    dialects     a grid's layout is decided, once, with its rules, frame and labels
    readers      that dialect's reader gives a `Sheet`: rows of symbols
    meanings     one of the `alphabets` turns the symbols into cells, and the claims are checked

A text has one reading or is refused; where it has two, the refusal is a `Doubt`.
"""
