"""The charts of the report and of notebooks."""

from collections.abc import Iterable, Mapping

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...evaluation.harm import SlotErrors
from ...evaluation.measures import INTENT_ERROR, SEMER
from ...evaluation.outcomes import CANDIDATE, SERVED
from ...evaluation.reliability import Reliability
from ...evaluation.samples import Estimate
from ...evaluation.slicing import CONFIDENCE_BAND, CONFIDENCE_BANDS, WORD_ERROR_BAND, WORD_ERROR_BANDS
from .canvas import GREY, Chart, add_legend, drawn, label

_TITLES = {INTENT_ERROR: "Intent error, %", SEMER: "SemER (intents and slots), %"}
_BANDS = {
    WORD_ERROR_BAND: ("Intent error by word error", "words misheard in the utterance", WORD_ERROR_BANDS),
    CONFIDENCE_BAND: ("Intent error by the recogniser's confidence", "confidence", CONFIDENCE_BANDS),
}
_PERCENT = "{x:g}%"
_DARK, _LIGHT = "#2b3440", "#b9c2cd"

type Colours = Mapping[str, str]


def by_view(estimates: Mapping[str, Mapping[str, Estimate]], figure: str, colours: Colours) -> Chart:
    """`estimates` is by view and model."""
    compared = any(SERVED in models for models in estimates.values())
    thickness = 0.36 if compared else 0.56

    def draw(axes: Axes) -> None:
        for row, (view, models) in enumerate(estimates.items()):
            for model, (value, low, high) in models.items():
                at = row + compared * (0.2 if model == SERVED else -0.2)
                axes.barh(at, value, thickness, color=colours[view], alpha=0.3 if model == SERVED else 1)
                axes.hlines(at, low, high, color=_DARK, linewidth=1.2)
                weight = "bold" if model == CANDIDATE else "normal"
                axes.annotate(
                    f"{value:.1f}", (high, at), (5, 0), textcoords="offset points", va="center", weight=weight
                )
        _name_rows(axes, estimates)
        if compared:
            add_legend(axes, {CANDIDATE: _square(GREY), SERVED: _square(GREY) | {"alpha": 0.3}})

    return drawn(_TITLES[figure], draw, 0.7 + len(estimates) * (0.55 if compared else 0.42) + 0.3 * compared)


def by_band(estimates: Mapping[tuple[str, str], Estimate], feature: str, colours: Colours) -> Chart | None:
    """`estimates` is by release and band. None when there is none to draw."""
    title, axis, bands = _BANDS[feature]
    points: dict[str, list[tuple[int, float, float, float]]] = {}
    for (release, band), estimate in estimates.items():
        if band in bands:
            points.setdefault(release, []).append((bands.index(band), *estimate))

    def draw(axes: Axes) -> None:
        for index, (release, line) in enumerate(points.items()):
            places, errors, lows, highs = zip(*sorted(line), strict=True)
            shifted = [place + 0.2 * ((index + 0.5) / len(points) - 0.5) for place in places]
            axes.vlines(shifted, lows, highs, color=colours[release], alpha=0.45)
            axes.plot(shifted, errors, "o-", color=colours[release], markersize=5, clip_on=False)
        axes.set_xticks(range(len(bands)), [band.replace(" to ", "–") for band in bands])
        axes.set(xlabel=axis, xlim=(-0.4, len(bands) - 0.6), ylim=(0, None))
        _percent_up(axes, points, colours)

    return drawn(title, draw) if points else None


def calibration(views: Mapping[str, Reliability], colours: Colours) -> Chart:
    def draw(axes: Axes) -> None:
        axes.plot([0, 100], [0, 100], color=_LIGHT, linestyle="--", zorder=1)
        for view, reliability in views.items():
            confidences, right, counts = zip(*reliability.bins, strict=True)
            areas = [6 + 260 * count / sum(counts) for count in counts]
            axes.scatter(confidences, right, areas, color=colours[view], alpha=0.7, lw=0, clip_on=False, zorder=3)
        axes.set(xlabel="the model's confidence", ylabel="right intents", xlim=(0, 100), ylim=(0, 100))
        axes.xaxis.set_major_formatter(_PERCENT)
        _percent_up(axes, views, colours)

    return drawn("Calibration", draw)


def abstention(views: Mapping[str, Reliability], colours: Colours) -> Chart:
    def draw(axes: Axes) -> None:
        for view, reliability in views.items():
            axes.plot(*zip(*reliability.trade_off, strict=True), color=colours[view])
            if reliability.error_when_answering is not None:
                axes.plot(reliability.abstained, reliability.error_when_answering, "o", color=colours[view])
        widest = min(100, max(50, *(reliability.abstained + 10 for reliability in views.values())))
        axes.set(xlabel="requests not answered", ylabel="intent error in the rest", xlim=(0, widest), ylim=(0, None))
        axes.xaxis.set_major_formatter(_PERCENT)
        _percent_up(axes, views, colours)

    return drawn("What abstaining buys", draw)


def slot_errors(views: Mapping[str, SlotErrors]) -> Chart:
    def draw(axes: Axes) -> None:
        tags, misheard = [each.wrong_tags for each in views.values()], [each.misheard for each in views.values()]
        axes.barh(range(len(views)), tags, 0.56, color=_LIGHT)
        bars = axes.barh(range(len(views)), misheard, 0.56, left=tags, color=_DARK)
        axes.bar_label(bars, [f"{each.wrong_tags:,} + {each.misheard:,}" for each in views.values()], padding=5)
        _name_rows(axes, views, room=1.35)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        add_legend(axes, {"wrong tag": _square(_LIGHT), "misheard value": _square(_DARK)})

    return drawn("Slot errors", draw, 1.0 + 0.42 * len(views))


def shares(title: str, samples: Mapping[str, Mapping[str, float]], colours: Colours) -> Chart:
    """Each sample's percentages, over the same classes."""
    classes, width = list(next(iter(samples.values()))), 0.8 / len(samples)

    def draw(axes: Axes) -> None:
        for index, (name, sample) in enumerate(samples.items()):
            places = [place - 0.4 + width * (index + 0.5) for place in range(len(classes))]
            axes.bar(places, list(sample.values()), width, color=colours[name])
        axes.set_xticks(range(len(classes)), [name.replace(" to ", "–") for name in classes])
        _percent_up(axes, samples, colours)

    return drawn(title, draw, 2.7)


def _square(colour: str) -> dict[str, object]:
    return {"color": colour, "marker": "s"}


def _name_rows(axes: Axes, names: Iterable[str], room: float = 1.12) -> None:
    """`room` is for the numbers at the ends of the bars."""
    labels = [label(name) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlim=(0, axes.get_xlim()[1] * room))
    axes.grid(axis="x")


def _percent_up(axes: Axes, names: Iterable[str], colours: Colours) -> None:
    axes.yaxis.set_major_formatter(_PERCENT)
    axes.grid(axis="y")
    add_legend(axes, {name: {"color": colours[name]} for name in names})
