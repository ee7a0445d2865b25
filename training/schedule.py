"""How far a run has come, and the learning rate that follows from it."""

WARM_UP_STEPS = 60
DECAY_SHARE = 0.6  # the rate falls to zero over this last part of the run


def advance(progress: float, budget_share: float, elapsed: float, time_left: float) -> float:
    """Progress, from 0 to 1, after a step that used `budget_share` of the budget and `elapsed` seconds.

    It runs faster than the budget alone would have it whenever that is needed to finish in `time_left` seconds.
    """
    if time_left <= 0:
        return 1
    return min(progress + max(budget_share, (1 - progress) * elapsed / (elapsed + time_left)), 1)


def rate_factor(step: int, progress: float) -> float:
    return min(step / WARM_UP_STEPS, 1, (1 - progress) / DECAY_SHARE)
