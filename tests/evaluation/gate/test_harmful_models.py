"""Models that are harmful though their totals are close to the served model's."""

from copy import replace

import pytest

from misheard.evaluation.gate.label_changes import LabelChanges
from misheard.evaluation.gate.labels import Label
from misheard.evaluation.gate.verdict import judge
from misheard.evaluation.measures import Score
from misheard.evaluation.outcomes import CANDIDATE, SERVED, Outcome, View
from misheard.schema.answer import Answer, FoundSlot, RankedIntent
from misheard.schema.corpus.utterance import Hypothesis, ImpliedSlot, Slot, Utterance
from misheard.schema.settings import GateLimits

COMMON = [Utterance(f"x common{row}", f"common{row % 10}", domain="common") for row in range(2000)]


def rare(count, intent="rare", domain="rare", slot="rare"):
    return [
        Utterance(f"x {intent}{row}", intent, domain=domain, slots=(Slot(slot, "x", 0, 1),)) for row in range(count)
    ]


def model(rows=(), **changes):
    """Right on every row, but for these changes on `rows`."""
    changed = {row.transcript for row in rows}

    def answer(row):
        slots = tuple(FoundSlot(slot.name, slot.value, 0, 1, slot.value) for slot in row.slots)
        right = Answer(row.domain, row.intent, 0.9, False, slots, (RankedIntent(None, "other", 0.1),), False)
        return replace(right, **changes) if row.transcript in changed else right

    return answer


def verdict_on(rows, candidate, baselines=None, changes=None):
    def outcome(line, row):
        answers = {name: answer(row) for name, answer in {CANDIDATE: candidate, **(baselines or {})}.items()}
        return Outcome(View(line, row), answers, {name: Score.of(row, it, "en") for name, it in answers.items()})

    return judge(map(outcome, range(len(rows)), rows), GateLimits(), changes)


def pushed_in_a_chain(rows, first, candidates):
    baselines = {SERVED: first}
    for count, candidate in enumerate(candidates):
        if not (verdict := verdict_on(rows, candidate, baselines)).passed:
            return count, verdict.reason
        ahead = {f"version {count + 1}" if name == SERVED else name: baselines[name] for name in verdict.still_ahead}
        baselines = {SERVED: candidate, **ahead}
    return len(candidates), ""


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"intent": "common0"}, "intent"),
        ({"domain": "common"}, "domain"),
        ({"slots": ()}, "slot"),
        ({"abstain": True}, "intent"),
    ],
)
def test_a_lost_label_is_refused_and_named(change, kind):
    verdict = verdict_on([*COMMON, *rare(4)], model(rare(4), **change), {SERVED: model()})
    assert not verdict.passed
    assert f'lost the {kind} "rare": it gets 0 of 4 test sentences' in verdict.reason


@pytest.mark.parametrize(("rows", "served_misses"), [(rare(2), 0), (rare(1) * 9, 0), (rare(20), 16)])
def test_a_loss_that_a_seed_could_cause_is_not_refused(rows, served_misses):
    """Two sentences; copies of one; an intent that the served model hardly knew."""
    served = model(rows[:served_misses], intent="common0")
    assert verdict_on([*COMMON, *rows], model(rows, intent="common0"), {SERVED: served}).passed


def test_labels_of_one_test_row_each_are_missed_together():
    singles = [row for number in range(8) for row in rare(1, f"rare{number}", "common")]
    verdict = verdict_on([*COMMON, *singles, *rare(30)], model(singles, intent="common0"), {SERVED: model()})
    assert not verdict.passed and '(p = 0.004): intent "rare0", ' in verdict.reason


@pytest.mark.parametrize(("abstained", "passes"), [(2000, False), (1400, False), (800, True)])
def test_a_first_model_must_answer(abstained, passes):
    verdict = verdict_on(COMMON, model(COMMON[:abstained], abstain=True))
    assert (verdict.passed, f"it abstains on {abstained:,} of 2,000" in verdict.reason) == (passes, not passes)


def test_a_first_model_must_answer_asr_output_too():
    heard = [replace(row, transcript=f"{row.transcript} y", asr=(Hypothesis("new", "x"),)) for row in COMMON[:100]]
    assert "100 of 100 ASR outputs" in verdict_on([*COMMON[:100], *heard], model(heard, abstain=True)).reason


@pytest.mark.parametrize(("abstained", "passes"), [(300, False), (100, True)])
def test_abstaining_far_more_than_the_served_model_is_refused(abstained, passes):
    verdict = verdict_on(COMMON, model(COMMON[:abstained], abstain=True), {SERVED: model()})
    assert (verdict.passed, "abstains on 15.0% more of the rows" in verdict.reason) == (passes, not passes)


def test_abstaining_where_the_served_model_is_wrong_is_no_loss():
    wrong = COMMON[:400]
    assert verdict_on(COMMON, model(wrong, intent="x", abstain=True), {SERVED: model(wrong, intent="x")}).passed


def test_losses_within_the_tolerance_do_not_add_up():
    chain = [model(COMMON[: 8 * step], intent="x") for step in range(1, 10)]
    count, reason = pushed_in_a_chain(COMMON, model(), chain)
    assert count == 2 and "1.2 points worse than version 1's" in reason


def test_a_label_cannot_wear_away_while_the_totals_improve():
    chain = [model([*rare(2 * step), *COMMON[: 200 - 20 * step]], intent="x") for step in range(5)]
    count, reason = pushed_in_a_chain([*COMMON, *rare(8)], chain[0], chain[1:])
    assert count == 2 and reason.endswith("gets 2 of 8 test sentences right without abstaining, and version 1 gets 8")


@pytest.mark.parametrize(("runner_up", "pushed"), [(False, 2), (True, 6)])
def test_rare_intents_cannot_be_forgotten_one_retraining_at_a_time(runner_up, pushed):
    singles = [row for number in range(8) for row in rare(1, f"rare{number}", "common")]

    def without(rows):
        wrong = model(rows, intent="common0")
        return lambda row: replace(wrong(row), next_intents=(RankedIntent(None, row.intent if runner_up else "x", 0),))

    chain = [without(singles[:count]) for count in range(1, 9)]
    count, reason = pushed_in_a_chain([*COMMON[:500], *singles, *rare(30)], model(), chain)
    assert count == pushed and "version 1 gets right" in reason and 'intent "rare0", ' in reason


@pytest.mark.parametrize(
    "labels", [{"implied": (ImpliedSlot("size", "L"),)}, {"slots": (Slot("size", "x", 0, 1, resolved="L"),)}]
)
def test_a_slot_is_judged_by_its_resolved_value_under_its_new_name(labels):
    rows = [replace(row, **labels) for row in COMMON[:4]]

    def verdict(resolved, old_name="size", changes=None):
        new = model(rows, slots=(FoundSlot("size", "x", 0, 1, "x", resolved),))
        old = model(rows, slots=(FoundSlot(old_name, "x", 0, 1, "x", "L"),))
        return verdict_on([*rows, *COMMON[4:]], new, {SERVED: old}, changes)

    assert verdict("L").passed and 'lost the slot "size": it gets 0 of 4' in verdict("S").reason
    assert (
        'lost the slot "size"' in verdict("S", "old", label_changes(["old"], ["size"], {"old": "size"}, "slot")).reason
    )


def test_a_removed_implied_slot_is_not_held_against_the_candidate():
    rows = [replace(row, implied=(ImpliedSlot("size", "L"),)) for row in COMMON[:100]]
    served = model(rows, slots=(FoundSlot("size", "L", None, None, ""),))
    (test,) = verdict_on(
        rows, model(), {SERVED: served}, label_changes(["size"], [], {"size": None}, "slot")
    ).comparisons
    assert (test.figure, test.extra_errors) == ("intent_error", 0)


def test_points_of_semer_are_out_of_implied_slots_too():
    rows = [replace(row, implied=(ImpliedSlot("size", "L"),)) for row in COMMON[:100]]
    served = model(rows[:20], slots=(FoundSlot("size", "L", None, None, ""),))
    assert "SemER on transcripts is 10.0 points worse" in verdict_on(rows, model(), {SERVED: served}).reason


def test_a_baseline_that_has_been_matched_is_let_go():
    assert verdict_on(COMMON, model(), {SERVED: model(), "version 1": model(COMMON[:3], intent="x")}).still_ahead == []


def label_changes(served, candidate, declared, kind="intent"):
    names = {SERVED: served, CANDIDATE: candidate}
    return LabelChanges({model: {Label(kind, name) for name in names[model]} for model in names}, declared)


@pytest.mark.parametrize("kind", ["intent", "domain", "slot"])
@pytest.mark.parametrize(
    ("declared", "passes", "said"),
    [
        ({}, False, 'no longer has the served model\'s {} "old"'),
        ({"old": "mistyped"}, False, "gate.renamed"),
        ({"old": "old"}, False, "gate.renamed"),
        ({"old": None}, True, 'the {} "old" is removed on purpose'),
        ({"old": "older", "older": "new"}, True, 'the {} "old" is renamed "new" on purpose'),
    ],
)
def test_a_label_that_is_gone_must_be_declared_though_no_test_row_has_it(kind, declared, passes, said):
    verdict = verdict_on(COMMON[:100], model(), {SERVED: model()}, label_changes(["old"], ["new"], declared, kind))
    assert verdict.passed is passes and said.format(kind) in verdict.reason


def test_a_renamed_intent_is_still_held_to_what_the_served_model_got():
    rows, changes = rare(5, "new"), label_changes(["old"], ["new"], {"old": "new"})
    served = {SERVED: model(rows, intent="old")}
    assert verdict_on([*COMMON, *rows], model(), served, changes).comparisons[0].extra_errors == 0
    assert 'lost the intent "new"' in verdict_on([*COMMON, *rows], model(rows, intent="x"), served, changes).reason


@pytest.mark.parametrize(
    ("kind", "change"), [("intent", {"intent": "x"}), ("slot", {"slots": ()}), ("domain", {"domain": "x"})]
)
def test_a_removed_label_is_not_held_against_the_candidate_unless_it_still_has_it(kind, change):
    def passes(candidates_labels):
        changes = label_changes(["rare"], candidates_labels, {"rare": None}, kind)
        return verdict_on([*COMMON[:100], *rare(30)], model(rare(30), **change), {SERVED: model()}, changes).passed

    assert passes([]) and not passes(["rare"])
