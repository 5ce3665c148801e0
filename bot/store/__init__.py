"""Tables and queries. A query is a plain function of a Session, run through `Database`."""
