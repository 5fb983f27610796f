"""Prints simulated_homes.csv: sale prices with several givens, one of them useless."""

import datetime
import math
import random

DISTRICTS = {"centre": 0.5, "harbour": 0.25, "hills": 0.1, "north": -0.15, "outskirts": -0.35}

rng = random.Random(0)
print("id,area,rooms,district,built,sold,door,price")
for number in range(1, 1501):
    area = round(math.exp(rng.gauss(4.4, 0.35)))
    rooms = max(1, round(area / 25 + rng.gauss(0, 0.7)))
    district = rng.choice(list(DISTRICTS))
    built, days = rng.randint(1900, 2020), rng.randrange(4 * 365)
    sold = datetime.date(2021, 1, 1) + datetime.timedelta(days)
    # Old homes vary more, and some need so much work that they sell far below the rest.
    noise = rng.gauss(0, 0.06 + (2020 - built) / 1500) - 0.4 * (built < 1950 and rng.random() < 0.3)
    trend = 0.15 * ((built - 1965) / 55) ** 2 + 0.04 * days / 365
    price = 5 * area**0.9 * math.exp(DISTRICTS[district] + trend + noise)
    known = built if rng.random() > 0.05 else ""
    print(f"{number},{area},{rooms},{district},{known},{sold},{rng.randint(1, 99)},{price:.1f}")
