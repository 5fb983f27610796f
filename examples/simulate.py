"""Prints simulated_commutes.csv. Every row is made up by this program."""

import math
import random


def trip(rng: random.Random) -> tuple[float, float]:
    """A departure hour and its minutes: slower at the two rush hours, when jams are likelier."""
    hour = rng.uniform(5, 21)
    rush = math.exp(-(((hour - 8.2) / 1.4) ** 2)) + 0.8 * math.exp(-(((hour - 17.3) / 1.8) ** 2))
    minutes = (22 + 12 * rush) * rng.lognormvariate(0, 0.07)
    if rng.random() < 0.03 + 0.42 * rush:
        minutes += rng.gauss(8 + 12 * rush, 3)
    return hour, minutes


def main() -> None:
    rng = random.Random(1)
    print("hour,minutes")
    for _ in range(2000):
        hour, minutes = trip(rng)
        print(f"{hour:.2f},{minutes:.1f}")


if __name__ == "__main__":
    main()
