"""The Leaderboard tab's two plots: metrics against the threshold, and ROUGE against sentences."""

from collections.abc import Iterable, Mapping

import gradio as gr
import pandas as pd

from newsdemo.scoring.analysis import Analysis, Calibration
from newsdemo.scoring.plans import SWEEP

COLOURS = {
    "F1": "#2f7ed8",
    "Precision": "#e08a1e",
    "Recall": "#2ca089",
    "Threshold": "#8a8f98",
    "Calibrated": "#c2528b",
}
Points = Iterable[tuple[float, float]]


def frame(lines: Mapping[str, Points]) -> pd.DataFrame:
    rows = [(name, x, y) for name, points in lines.items() for x, y in points]
    return pd.DataFrame(rows, columns=["line", "x", "y"])


def threshold_plot(analysis: Analysis, calibration: Calibration | None = None) -> gr.LinePlot:
    thresholds, metrics = analysis.curve()
    titles = analysis.gold.metrics.titles
    lines: dict[str, Points] = {
        titles[name]: zip(thresholds, values, strict=True) for name, values in metrics.items()
    }
    marks = {"Threshold": analysis.system.answers.threshold}
    marks["Calibrated"] = calibration.threshold if calibration else None
    for name, score in marks.items():
        if score is not None:
            lines[name] = [(analysis.on_scale(score), height) for height in (0, 1)]
    return gr.LinePlot(
        frame(lines),
        x="x",
        y="y",
        color="line",
        color_map={name: COLOURS[name] for name in lines},
        color_title=" ",
        x_title=f"Threshold on the {analysis.scale}",
        y_title=" ",
        y_lim=[0, 1],
    )


def sweep_plot(method: str, rouge: Mapping[int, float]) -> gr.LinePlot:
    return gr.LinePlot(
        frame({method: rouge.items()}),
        x="x",
        y="y",
        color="line",
        color_map={method: COLOURS["F1"]},
        color_title=" ",
        x_title="Sentences read",
        y_title="ROUGE",
        x_lim=[SWEEP[0], SWEEP[-1]],
        visible=True,
    )
