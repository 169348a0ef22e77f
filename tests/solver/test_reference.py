import minesweep_np as ms
from minesweep_np.solver import reference
from tests.helpers import drawn


def test_the_layouts_are_those_that_fit_the_numbers_and_the_total():
    def listed(picture, total):
        return set(map(ms.to_text, reference.layouts(drawn(picture), total)))

    assert listed(".1F.", None) == {"*...", "*..*", "..*.", "..**"}
    assert listed(".1F.", 2) == {"*..*", "..**"}
    assert listed("!1._.", None) == {"*...."}
    assert listed(".3.", None) == set()


def test_the_manuals_position_has_48_layouts():
    view = drawn(".1.1... .......")
    assert len(reference.layouts(view, 3)) == 48
    assert reference.mine_probabilities(view, 3)[0, :3].tolist() == [0.25, 0, 0.125]
