"""Invented cohorts whose true risks are known, and can drift."""

import numpy as np


def write_drifted(path, rows, seed, shift=0.0, slope=1.0, older=0.0, first_id=0):
    """About 5 % die, and at a `shift` of 1.1 about 12 %. Returns each row's true risk."""
    rng = np.random.default_rng(seed)
    age, marker = rng.normal(60 + older, 10, rows), rng.normal(size=rows)
    ward = rng.choice(["east", "west", "north"], rows)
    sickness = (age - 60) / 12 + 0.7 * marker + 0.5 * (ward == "east")
    risks = 1 / (1 + np.exp(3.65 - shift - slope * sickness))
    died = np.where(rng.random(rows) < risks, "died", "lived")
    cells = zip(range(first_id, first_id + rows), age, marker, ward, died, strict=True)
    lines = [f"P{n:06},{a:.2f},{m:.4f},{w},{d}" for n, a, m, w, d in cells]
    path.write_text("\n".join(["patient,age,marker,ward,outcome", *lines]) + "\n")
    return risks
