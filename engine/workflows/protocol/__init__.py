"""Running a protocol with participants, and what follows from its visits.

`visit` and `summary` are light enough for the window. `filing` listens, so it belongs in a worker.

    visit = begin_visit(study, load_protocol("standard"), "P01", "day 1", consent_by="RA")
    for step in visit.steps:
        if step.recorded:
            take = new_take(study, visit, step, rate)  # record step.frames(rate), then close it
            file_take(study, take.path)
        elif step.seconds:
            file_timed_step(study, visit, step, started, seconds)
        if step.ratings:
            file_ratings(study, visit, step, {"stress": 4})
    summary = summarise_visit(study, visit)

A retake is another `new_take`. `recover_takes` files what a crash left.
"""
