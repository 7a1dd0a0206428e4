import sys

# As the command does. It saves over a second in each process that these tests start.
sys.modules.setdefault("rfc3987_syntax", None)
