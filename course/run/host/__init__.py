"""The grader's side: it leads each notebook through a kernel and a judge, and keeps the score."""
