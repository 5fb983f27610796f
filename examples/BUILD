exports_files(["simulated_commutes.csv"])
