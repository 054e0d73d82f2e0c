"""Protocols: what a participant is asked to do, in which order, and what they see meanwhile.

`loading` reads a file as a `protocol.Protocol`, `order` counterbalances its steps, and `prompts`
times what is shown. A visit is then run through `engine.workflows`:

    protocol = load_protocol("standard")
    # protocol_visit: quick, and light to import
    visit = begin_visit(study, protocol, "P01", "day 1", consent_by="RA")  # or find_visit
    for step in visit.steps:
        prompts = visit.prompts(step)
        if step.recorded:
            take = new_take(study, visit, step, rate)  # record step.frames(rate), then close it
            attempt = file_take(study, take.path)      # protocol_filing: for a worker
        elif step.seconds:
            file_timed_step(study, visit, step, started, seconds)
        if step.ratings:
            file_ratings(study, visit, step, {"stress": 4})
    summary = summarise_visit(study, visit)            # protocol_summary: light

A retake is another `new_take`, and `choose_attempt` says which one counts. When a study is opened
and `study.unfiled.all()` is not empty, `protocol_filing.recover_takes` files what a crash left.
`protocol_tables` gives the tidy tables.
"""
