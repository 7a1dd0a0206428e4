import matplotlib

matplotlib.use("agg")  # On a desktop, pyplot would open windows.
