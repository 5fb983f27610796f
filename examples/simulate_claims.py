"""Prints simulated_claims.csv: a year's insurance claims, most of which are zero."""

import math
import random

random.seed(1)
print("amount,age,vehicle,weight")
for _ in range(3000):
    age = random.randint(18, 80)
    # Vans are sampled three times as often as they occur, and the weight undoes that.
    vehicle = random.choices(["car", "van", "motorbike"], [6, 3, 1.5])[0]
    risk = 0.2 + 0.5 * math.exp((18 - age) / 12) + (0.15 if vehicle == "van" else 0)
    typical = {"car": 900, "van": 1600, "motorbike": 400}[vehicle]
    amount = random.lognormvariate(math.log(typical), 0.5) if random.random() < risk else 0
    print(f"{round(amount, 2)},{age},{vehicle},{1 if vehicle == 'van' else 3}")
