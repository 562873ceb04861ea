import pytest

from puzzlefarm.kit.counts import Count, finding_of

GRADE = {"score": 1}


@pytest.mark.parametrize(
    ("count", "grade", "claimed", "problems", "solutions"),
    [
        (Count(1, "a"), GRADE, None, (), 1),
        (Count(1, "a"), GRADE, "a", (), 1),
        (Count(1, "a"), GRADE, "fitting", ("wrong-solution",), 1),
        (Count(1, "a"), None, "a", ("needs-guessing",), 1),
        (Count(0, None), None, "a", ("no-solution",), 0),
        (Count(3, "a", "b"), GRADE, "fitting", ("many-solutions",), 3),
        (Count(2, "a", "b"), None, "c", ("many-solutions", "wrong-solution"), 2),
        (Count(1, "a", gave_up=True), GRADE, "a", ("step-limit",), None),
        (Count(0, None, gave_up=True), None, None, ("step-limit",), None),
    ],
)
def test_only_a_finished_count_of_one_that_the_solver_reaches_is_sound(
    count, grade, claimed, problems, solutions
):
    finding = finding_of(count, grade, claimed, lambda claim: claim == "fitting")
    assert (finding.problems, finding.solutions) == (problems, solutions)
    assert (finding.grade is not None) == (solutions == 1 and grade is not None)


def test_a_claim_that_fits_is_kept_and_its_rival_differs():
    finding = finding_of(Count(2, "a", "b"), None, "b", lambda claim: True)
    assert (finding.solution, finding.rival) == ("b", "a")
