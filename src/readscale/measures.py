"""Every response that readscale can regress, such as gaze duration."""

from dataclasses import dataclass

# The label of a result whose response is 0 or 1, and the unit of its coefficients.
BINOMIAL, LOG_ODDS = "binomial", "log odds"
MILLISECONDS = {"s": 1000, "us": 0.001}  # in each of the other units that a table may use


@dataclass(frozen=True)
class Measure:
    title: str
    # The names that this measure's column usually has. Each string lists names with spaces between
    # them, and a name in an earlier string is preferred.
    column_names: tuple[str, ...]
    unit: str = "ms"
    # For a duration, 0 means that there is no value, and a negative value is a mistake.
    is_duration: bool = True
    can_be_skipped: bool = False
    is_first_pass: bool = False


def _eye_measure(title: str, column_names: str, is_first_pass: bool = True) -> Measure:
    return Measure(title, (column_names,), can_be_skipped=True, is_first_pass=is_first_pass)


MEASURES = {
    "first_fixation": _eye_measure(
        "first fixation",
        "first_fixation first_fixation_duration ffd ia_first_fixation_duration firstfix.dur"
        " firstfix_rt rtfirstfix word_first_fixation_duration",
    ),
    "gaze": _eye_measure(
        "gaze duration",
        "gaze gaze_duration gd first_pass first_pass_time fprt ia_first_run_dwell_time firstrun.dur"
        " gaze_rt rtfirstpass word_gaze_duration",
    ),
    "right_bounded": _eye_measure("right-bounded time", "right_bounded rbrt rtrightbound"),
    "go_past": _eye_measure(
        "go-past time",
        "go_past go_past_time gpt rpd regression_path_duration ia_regression_path_duration"
        " firstrun.gopast rtgopast word_go_past_time",
    ),
    "total": _eye_measure(
        "total time",
        "total total_time total_reading_time total_fixation_duration trt tfd tft dwell_time"
        " ia_dwell_time total_rt word_total_reading_time",
        is_first_pass=False,
    ),
    "self_paced": Measure(
        "self-paced reading time",
        ("self_paced", "rt rt_ms reading_time reaction_time spr mean_rt mean_item_rt"),
    ),
    "maze": Measure("Maze time", ("maze maze_rt",)),
    # These are worked out from other columns, and are fitted only if they are asked for.
    "skipped": Measure("first-pass skipping", (), LOG_ODDS, is_duration=False),
    "regression_out": Measure("first-pass regressions", (), LOG_ODDS, is_duration=False),
}


def measure_named(name: str, unit: str = "") -> Measure:
    """Describe one of these measures, or a user's own response, which has the given unit."""
    if name in MEASURES and not unit:
        return MEASURES[name]
    return Measure(name, (), unit, is_duration=False)


DURATIONS = tuple(name for name, measure in MEASURES.items() if measure.is_duration)
OUTCOMES = tuple(name for name, measure in MEASURES.items() if measure.unit == LOG_ODDS)
RECORDED = tuple(name for name in MEASURES if name not in OUTCOMES)  # in a column of their own
EYE_MEASURES = tuple(name for name, measure in MEASURES.items() if measure.can_be_skipped)
FIRST_PASS_MEASURES = tuple(name for name, measure in MEASURES.items() if measure.is_first_pass)
