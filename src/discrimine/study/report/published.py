"""The figures that Kim, Kim, Weninger, Han and Abdelzaher give in the NDPMine paper, for comparison only."""

_COLUMNS = (
    *(("accuracy", "ddpmine"), ("accuracy", "softmine"), ("accuracy", "ndpmine")),
    *(("mining_seconds", "softmine"), ("mining_seconds", "ndpmine")),
    *(("n_patterns", "softmine"), ("n_patterns", "ndpmine")),
)
_TABLE_2 = {
    "x11": (93.2, 100, 100, 0.002, 0.008, 17.0, 6.6),
    "cvs_omission": (100, 100, 100, 0.008, 0.014, 88.8, 3.0),
    "cvs_ordering": (96.4, 96.7, 96.1, 0.025, 0.090, 103.2, 24.2),
    "cvs_mix": (96.4, 94.2, 97.5, 0.020, 0.061, 34.6, 10.6),
    "tot_info": (92.8, 91.2, 92.7, 0.631, 0.780, 136.4, 25.6),
    "schedule": (92.2, 92.5, 90.4, 25.010, 24.950, 113.8, 16.2),
    "print_tokens": (96.6, 100, 99.6, 11.480, 24.623, 76.4, 27.4),
    "replace": (85.3, 90.8, 90.0, 0.325, 1.829, 51.6, 15.4),
    "mysql": (100, 95.0, 100, 0.024, 0.026, 11.8, 2.0),
}
_AVERAGES = {
    "traces": (94.8, 95.6, 96.2, 4.170, 5.820, 70.4, 14.5),
    "authors": (89.58, 90.75, 94.25, 49.25, 2.27, 44.6, 25.53),
}

BY_DATASET = {name: dict(zip(_COLUMNS, row, strict=True)) for name, row in _TABLE_2.items()}
"""Table 2, by dataset and then by (measure, method). The authors of its Table 3 are not the ones here."""
AVERAGES = {name: dict(zip(_COLUMNS, row, strict=True)) for name, row in _AVERAGES.items()}
TABLE_NUMBERS = {"traces": 2, "authors": 3}
CORRELATIONS = {"ndpmine": -0.831, "softmine": -0.337}
SPEED_UP = 10
