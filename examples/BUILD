exports_files(glob(["*.csv"]))
