"""One adapter for each course. docs/courses.md explains them.

The referee runs these files, and the compiler reads them. So what a heuristic may call must stay within what compiles.
"""
