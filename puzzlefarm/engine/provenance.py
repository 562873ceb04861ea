"""Decides which recipe, seed and share code an imported puzzle keeps."""

from puzzlefarm.engine.check import Claim
from puzzlefarm.engine.maker import Maker, SoundPuzzle, maker_for, maker_of
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame, Finding
from puzzlefarm.models import Model
from puzzlefarm.recipes import IMPORTED
from puzzlefarm.records import Record, puzzle_id
from puzzlefarm.seeds import valid_seed
from puzzlefarm.settings import Settings
from puzzlefarm.share_codes import parse_share

_MOST_MAKERS = 1000


class Provenance:
    """Keeps a record's stated recipe only if the puzzle meets it, since it then counts towards its quota."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._makers: dict[str, Maker] = {}

    def sound(self, claim: Claim, finding: Finding[Model]) -> SoundPuzzle:
        """Build the record of a puzzle that passed its check, with today's id, solution and grade."""
        assert finding.solution is not None
        assert finding.grade is not None
        name, puzzle = claim.game.about.name, claim.puzzle.to_dict()
        id_ = puzzle_id(name, puzzle)
        maker, seed, share = self._origin(claim, id_)
        if maker is None or claim.game.off_recipe(maker.recipe, claim.puzzle, finding):
            maker, seed, share = None, None, None
        recipe, extras = (maker.definition.name, maker.extras) if maker else (IMPORTED, {})
        record = Record(
            id_, name, recipe, seed, share, puzzle, finding.solution.to_dict(), finding.grade, extras
        )
        return SoundPuzzle(record, claim.puzzle, finding.solution)

    def _origin(self, claim: Claim, id_: str) -> tuple[Maker | None, int | None, str | None]:
        code, recipe, seed = (claim.source.get(key) for key in ("share", "recipe", "seed"))
        if len(self._makers) > _MOST_MAKERS:
            self._makers.clear()
        try:
            if isinstance(code, str) and (origin := self._from_share(claim.game, code, id_)):
                return origin
        except BadInput:
            pass
        try:
            if isinstance(recipe, str):
                return self._named(claim.game, recipe), None if seed is None else valid_seed(seed), None
        except BadInput:
            pass
        return None, None, None

    def _from_share(self, game: AnyGame, code: str, id_: str) -> tuple[Maker, int, str] | None:
        share = parse_share(code)
        if share.game != game.about.name or not id_.startswith(share.check):
            return None
        key = repr((share.game, share.definition, share.changed_rules))
        if key not in self._makers:
            self._makers[key] = maker_of(share)
        return self._makers[key], share.seed, self._makers[key].share_code(share.seed, id_)

    def _named(self, game: AnyGame, recipe: str) -> Maker:
        key = repr((game.about.name, recipe))
        if key not in self._makers:
            self._makers[key] = maker_for(game.about.name, recipe, self._settings)
        return self._makers[key]
