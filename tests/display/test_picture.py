import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import minesweep_np as ms
from minesweep_np.display import raster
from minesweep_np.display.styles import Look
from tests.helpers import drawn

BOARD = drawn("_1* _12 F!.")

KEY = ["0%", "10%", "25%", "50%", "75%", "100%", "chance of a mine"]


def texts(picture):
    root = ElementTree.fromstring(picture._repr_svg_())
    return [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]


def test_to_text_draws_views_counts_masks_grids_and_stacks():
    assert ms.to_text(BOARD) == "_1*\n_12\nF!."
    assert ms.to_text([[0, 1, 8]]) == ".18"
    assert ms.to_text([[True, False]]) == "*."
    assert ms.to_text(["XO", "OO"]) == "XO\nOO"
    assert ms.to_text([BOARD[:2], BOARD[1:]]) == "2 3\n_1*\n_12\n2 3\n_12\nF!.\n0 0"
    assert ms.to_text(np.zeros((0, 3))) == ""
    with pytest.raises(ms.BoardError, match=r"9 at \(0, 1\)"):
        ms.to_text([[0, 9]])


def test_a_terminal_shows_the_text():
    assert repr(ms.show(BOARD)) == str(ms.show(BOARD)) == ms.to_text(BOARD)


def test_a_picture_has_axes_then_numbers_in_their_colours():
    assert texts(ms.show(BOARD)) == [*"012", *"012", *"112"]
    assert re.search(r'fill="#1543d8">(<text[^>]*>1</text>){2}</g>', ms.show(BOARD)._repr_svg_())


def test_a_picture_is_a_snapshot():
    board = BOARD.copy()
    picture = ms.show(board)
    board[...] = 0
    assert str(picture) == ms.to_text(BOARD)


@pytest.mark.parametrize("side", [3, 300])
def test_a_caption_stays_text(side):
    caption = "<script>a & b</script>"
    assert texts(ms.show(np.zeros((side, side)), caption=caption))[-1] == caption
    assert texts(ms.show(BOARD, caption="a\x00b"))[-1] == "a\ufffdb"


def test_a_stack_is_a_gallery_that_says_what_it_leaves_out():
    shown = texts(ms.show(np.zeros((40, 50, 2, 2))))
    assert sum(text.startswith("board") for text in shown) == 12
    assert shown[-1] == "the first 12 of 2,000 boards"


@pytest.mark.parametrize("side", [8, 300])
def test_steps_are_six_titled_stages(side, rng):
    mines = rng.random((side, side)) < 0.15
    mines[:2, :2] = False
    titles = [t.split()[0] for t in texts(ms.show(ms.reveal_steps(mines, 0, 0))) if t[0].isalpha()]
    assert titles == ["mines", "counts", "labels", "component", "area", "result"]


def test_a_highlight_is_a_cell_a_list_or_a_mask():
    forms = (0, 2), [(0, 2)], BOARD == ms.MINE
    drawings = {ms.show(BOARD, highlight=form)._repr_svg_() for form in forms}
    assert len(drawings) == 1
    assert ms.show(BOARD, highlight=[])._repr_svg_() not in drawings
    with pytest.raises(ms.ClickError):
        ms.show(BOARD, highlight=(3, 0))
    with pytest.raises(ms.BoardError, match="highlight has shape"):
        ms.show(BOARD, highlight=np.ones((4, 4), bool))


def test_a_huge_noisy_board_is_a_small_raster(rng):
    picture = ms.show(rng.integers(-4, 9, (4096, 4096), np.int8))
    drawing = picture._repr_svg_()
    assert len(drawing) + len(repr(picture)) < 2_000_000
    png = base64.b64decode(re.search(r'base64,([^"]*)', drawing)[1])
    assert Image.open(io.BytesIO(png)).size == (640, 640)


@pytest.mark.parametrize(
    "thing",
    [
        BOARD,
        ["XO"],
        np.zeros((0, 3, 3)),
        np.zeros((0, 3)),
        np.zeros((1, 10**5)),
        np.zeros((3, 900, 2)),
    ],
)
def test_any_picture_saves_as_svg_and_png(thing, tmp_path):
    picture = ms.show(thing, caption="été")
    picture.save(tmp_path / "a.svg")
    picture.save(tmp_path / "a.PNG")
    assert ElementTree.parse(tmp_path / "a.svg").getroot()[0].text == "été"
    with Image.open(tmp_path / "a.PNG") as image:
        assert image.text == {"Title": "été"}


def test_a_png_has_the_numbers_and_the_highlight(tmp_path):
    ms.show(BOARD, highlight=(0, 0)).save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        colours = {bytes(colour).hex() for _, colour in image.getcolors()}
    assert {"1543d8", "15801c", "f2600c"} < colours


def test_an_unknown_picture_format_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"expected \.svg or \.png"):
        ms.show(BOARD).save(tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


def test_odds_tell_certain_cells_from_nearly_certain_ones(tmp_path):
    picture = ms.show(drawn("1.....F"), probabilities=[[0, 0, 0.004, 0.5, 0.996, 1, 0.25]])
    assert texts(picture)[-12:] == ["0%", "<1%", "50%", ">99%", "100%", *KEY]
    fills = set(re.findall(r'z" fill="(#\w+)"', picture._repr_svg_()))
    assert len(fills) == 7 + 2  # The key adds the shades of 10% and 75%.
    assert str(picture).splitlines() == [
        "1.....F",
        "least likely to be mines: (0, 1) 0%, (0, 2) <1%, (0, 6) 25%, (0, 3) 50%, (0, 4) >99%",
    ]
    picture.save(tmp_path / "a.png")


@pytest.mark.parametrize("side", [60, 300])
def test_odds_without_room_are_only_shaded(side):
    view = np.zeros((side, side))
    plain, shaded = ms.show(view), ms.show(view, probabilities=view + 0.3)
    assert texts(shaded) == texts(plain) + KEY
    assert shaded._repr_svg_() != plain._repr_svg_()


@pytest.mark.parametrize(
    ("thing", "chances", "message"),
    [
        ([[0, 0]], [[0.5]], "has shape"),
        ([[0, 0]], [[0, np.nan]], "nan at"),
        (["XO"], [[0, 1]], "a view"),
    ],
)
def test_bad_probabilities_are_refused(thing, chances, message):
    with pytest.raises(ms.BoardError, match=message):
        ms.show(thing, probabilities=chances)


@pytest.mark.parametrize("cells", [0, 1, 2, 3])
def test_a_tuple_of_two_arrays_is_rows_and_cols(cells):
    mask = np.isin(np.arange(9), [1, 2, 6][:cells]).reshape(3, 3)
    assert (
        ms.show(BOARD, highlight=mask.nonzero())._repr_svg_()
        == ms.show(BOARD, highlight=mask)._repr_svg_()
    )


def tint(highlight, path):
    """How much redder than blue each pixel of a hidden board has become."""
    ms.show(np.zeros_like(highlight), highlight=highlight).save(path / "a.png")
    red, _, blue = (
        np.array(Image.open(path / "a.png")).astype(int)[40:-20, 45:-25].transpose(2, 0, 1)
    )
    return red - blue - (0xBC - 0xD4)


@pytest.mark.parametrize("side", [200, 2000])
def test_a_large_highlight_is_tinted_by_its_share(side, rng, tmp_path):
    shares = np.repeat([0, 0.05, 0.21, 0.6, 1], side // 5)
    bands = np.array_split(tint(rng.random((side, side)) < shares, tmp_path), 5, axis=1)
    strengths = [band[:, 20:-20].mean() for band in bands]
    assert strengths[0] == 0
    assert (np.diff(strengths) > 5).all()


@pytest.mark.parametrize(("letter", "pixels"), [("W", 12.9), ("地", 13), ("n", 8.2), ("N", 9.7)])
def test_a_caption_fits_whatever_its_letters(letter, pixels):
    picture = ms.show(BOARD, caption=letter * 90)
    lines = [text for text in texts(picture) if letter in text]
    assert "".join(lines) == letter * 90
    assert 10 + max(map(len, lines)) * pixels < int(
        ElementTree.fromstring(picture._repr_svg_()).get("width")
    )


def test_a_dict_titles_its_boards_and_text_spells_out_escapes():
    assert str(ms.show({"a\x1b": [[1]], "b": [[0]]}, caption="\x07")) == "a\\x1b\n1\n\nb\n.\n\\x07"


def test_any_number_of_openings_is_drawn_as_regions():
    mines = np.arange(60)[None] % 4 == 3
    assert texts(ms.show(ms.label_openings(mines)))[-1] == "15"


def test_each_value_of_a_dict_is_read_as_it_would_be_alone():
    mask = np.array([[True, False, False]])
    things = [
        mask,
        ms.reveal(mask, 0, 2),
        ["XOO"],
        ms.label_openings(mask),
        ms.Game.from_mines(mask),
    ]
    expected = "\n\n".join(f"{key}\n{ms.show(thing)}" for key, thing in enumerate(things))
    assert str(ms.show(dict(enumerate(things)))) == expected
    with pytest.raises(ms.BoardError, match=r"thing\['b'\] has shape \(3, 1\)"):
        ms.show({"a": mask, "b": mask.T})
    with pytest.raises(ms.BoardError, match="expected"):
        ms.show({})


def test_a_bad_highlight_is_called_one():
    with pytest.raises(ms.ClickError, match=r"highlight has \(5, 0\)"):
        ms.show([[0]], highlight=(5, 0))
    with pytest.raises(ms.ClickError, match=r"highlight has \(0, -1\)"):
        ms.show([[0]], highlight=(0, -1))
    with pytest.raises(TypeError, match="highlight"):
        ms.show([[0]], highlight=(0.5, 0))


def test_several_boards_shrink_to_fit_and_their_caption_stays_text():
    page = ms.show([[[0]], [[0]]], caption='"><b>')._repr_html_()
    assert "max-width:100%" in page
    assert "<b>" not in page
    assert 'alt="Minesweeper boards"' in ms.show([[[0]], [[0]]])._repr_html_()
    assert ms.show([[0]])._repr_html_() is None


def test_a_highlight_may_be_a_set_of_cells():
    cells = [(0, 0), (1, 1)]
    assert len({ms.show(BOARD, highlight=some)._repr_svg_() for some in (cells, {*cells})}) == 1
    with pytest.raises(ms.BoardError, match="highlight has shape"):
        ms.show(BOARD, highlight={0, 1})


def test_an_empty_highlight_does_not_fade_a_large_board(tmp_path):
    board = np.zeros((600, 600), bool)
    ms.show(board).save(tmp_path / "plain.png")
    ms.show(board, highlight=board).save(tmp_path / "empty.png")
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "empty.png").read_bytes()


def test_two_digits_are_drawn_smaller_than_one():
    def height(mark):
        tile = raster._tile(Look(" ", "#ffffff", mark, "#000000"), 24)
        return (tile == 0).all(axis=2).any(axis=1).sum()

    assert height("8") == 2 * height("88")


@pytest.mark.parametrize("stack", [(2,), (4,), (2, 3)])
def test_on_a_stack_two_arrays_are_a_click_a_board_and_nonzero_works(stack, rng):
    views, mask = np.zeros((2, *stack, 3, 4), bool)
    clicks = rng.integers(3, size=stack), rng.integers(4, size=stack)
    mask[*np.indices(stack), *clicks] = True
    forms = mask, clicks, np.nonzero(mask)
    assert len({ms.show(views, highlight=form)._repr_svg_() for form in forms}) == 1
    with pytest.raises(ms.ClickError, match=r"highlight has \(-1, 0\) of board"):
        ms.show(views, highlight=(np.full(stack, -1), np.zeros(stack, int)))


def test_two_arrays_are_the_same_cells_on_each_board_of_a_dict():
    boards, mask = {"before": BOARD, "after": BOARD}, BOARD == 1
    assert (
        len({ms.show(boards, highlight=form)._repr_svg_() for form in (mask, mask.nonzero())}) == 1
    )


@pytest.mark.parametrize("format", ["svg", "png"])
def test_a_picture_saves_to_an_open_file(format, tmp_path):
    picture, file = ms.show(BOARD), io.BytesIO()
    picture.save(file, format=format)
    picture.save(tmp_path / f"a.{format}")
    assert file.getvalue() == (tmp_path / f"a.{format}").read_bytes()
    with pytest.raises(ValueError, match="or a format"):
        picture.save(io.BytesIO())
    with pytest.raises(TypeError, match="text mode"):
        picture.save(io.StringIO(), format=format)
