"""Checks a game's messages against the steps that use them."""

from string import Formatter

from puzzlefarm.steps import COMMON_MESSAGES, Phrase


def phrases_in(blank):
    if isinstance(blank, Phrase):
        return [blank, *phrases_in(list(blank.values.values()))]
    return [] if isinstance(blank, int) else [one for item in blank for one in phrases_in(item)]


def assert_every_message_is_used_with_just_its_blanks(messages, steps):
    used = phrases_in([one.reason for step in steps for one in (step, *step.chain)])
    assert {one.message for one in used} - set(COMMON_MESSAGES) == set(messages)
    for one in used:
        sentence = (COMMON_MESSAGES | messages)[one.message]
        assert {blank for _, blank, _, _ in Formatter().parse(sentence) if blank} == set(one.values)
