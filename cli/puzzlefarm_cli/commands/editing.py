"""The commands with which an editor repairs, vetoes, replaces and freezes levels and dates."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm_cli.options import AsJson, Db, Name, bank_of, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json

if TYPE_CHECKING:
    from puzzlefarm_publishing.editing.report import EditReport

Past = Annotated[bool, Option("--past", help="Replace past dates too.")]
IsDryRun = Annotated[bool, Option("--dry-run", help="Only say what would change.")]


def repair(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Only this ladder or calendar.")] = None,
    past: Past = False,
    widen: Annotated[
        bool, Option("--widen", help="Where no level fits, replace its neighbours too.")
    ] = False,
    recipes: Annotated[
        list[str] | None,
        Option("--recipe", metavar="RECIPE", help="Where its own fall short, draw on this too. Repeatable."),
    ] = None,
    dry_run: IsDryRun = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Replace levels and dates that are quarantined or out of order.

    No other changes. Frozen ones stay, and so do past dates unless --past is given. Exits 1 if any cannot
    be replaced.

    \b
    Example:
      puzzlefarm repair main --dry-run
      puzzlefarm repair main --widen --recipe five-fish+width=9 --recipe six-fish+width=9
    """
    from puzzlefarm_publishing.editing.dry_runs import DryRun
    from puzzlefarm_publishing.repair.options import RepairOptions
    from puzzlefarm_publishing.repair.run import repair_collections

    settings = settings_from(db=db)
    names, options = [] if name is None else [name], RepairOptions(widen, recipes or ())
    with bank_of(settings, read_only=dry_run) as bank:
        report = repair_collections(
            bank, settings, names, past, options, dry_run=DryRun() if dry_run else None
        )
    _print_report(report, dry_run, as_json)


def veto(
    ids: Annotated[
        list[str],
        Argument(metavar="ID...", help="The id or share code of a level, a date or a banked puzzle."),
    ],
    past: Past = False,
    undo: Annotated[bool, Option("--undo", help="Allow them again.")] = False,
    dry_run: IsDryRun = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Keep puzzles out of all collections.

    A level or a date that has one gets another puzzle, unless it is frozen.

    \b
    Example:
      puzzlefarm veto 6c441ff26b0a4a6d4ad9
    """
    from puzzlefarm_publishing.repair.vetoes import undo_vetoes, veto_puzzles

    if undo and past:
        raise BadInput("--undo replaces nothing, so leave out --past.")
    settings = settings_from(db=db)
    with bank_of(settings, read_only=dry_run) as bank:
        if undo:
            _print_report(undo_vetoes(bank, settings, ids, dry_run), dry_run, as_json)
        else:
            _print_report(veto_puzzles(bank, settings, ids, past, dry_run), dry_run, as_json)


def replace(
    name: Name,
    place: Annotated[
        str, Argument(metavar="PLACE", help="A level's number, or a date. DATE:RECIPE picks one of several.")
    ],
    reference: Annotated[
        str | None,
        Option("--with", metavar="REFERENCE", help="An id or a share code.  [default: the next that fits]"),
    ] = None,
    force: Annotated[bool, Option("--force", help="Take it even if the ladder then does not climb.")] = False,
    dry_run: IsDryRun = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Give one level or date another puzzle, even if it is frozen.

    Exits 1 if the puzzle does not fit there, or none does.

    \b
    Example:
      puzzlefarm replace main 24
      puzzlefarm replace trio 2027-01-31:hard --with 6c441ff26b0a4a6d4ad9
    """
    from puzzlefarm_publishing.repair.by_hand import replace_puzzle
    from puzzlefarm_storage.queries.references import stored_or_rebuilt

    settings = settings_from(db=db)
    with bank_of(settings, read_only=dry_run) as bank:
        chosen = None if reference is None else stored_or_rebuilt(bank, reference)
        _print_report(replace_puzzle(bank, settings, name, place, chosen, force, dry_run), dry_run, as_json)


def freeze(
    name: Name,
    through: Annotated[
        str | None, Option(metavar="PLACE", help="The last level's number, or the last date.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Lift it: through that place, or else everywhere.")] = False,
    dry_run: IsDryRun = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Keep shipped levels or dates as they are.

    No later rule setting, veto, repair or top-up changes them. They are checked by today's rule settings.

    \b
    Example:
      puzzlefarm freeze main --through 60
      puzzlefarm freeze main --undo
    """
    from puzzlefarm_publishing.freezing import freeze_collection

    settings = settings_from(db=db)
    with bank_of(settings, read_only=dry_run) as bank:
        _print_report(freeze_collection(bank, settings, name, through, undo, dry_run), dry_run, as_json)


def _print_report(report: "EditReport", dry_run: bool, as_json: bool) -> None:
    from puzzlefarm_cli.output.summaries import edit_summary

    print_json(report.to_dict() | {"dry_run": dry_run}) if as_json else print(edit_summary(report, dry_run))
    for warning in report.warnings:
        log.warning("%s", warning)
    if report.failures:
        raise AnswerIsNo("\n".join(report.failures))
