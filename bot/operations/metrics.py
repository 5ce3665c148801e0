"""The figures Prometheus can collect. Labels are fixed words, never ids or text."""

from prometheus_client import Counter, Gauge, Histogram

UPDATES = Counter("tandem_updates", "Updates accepted from Telegram")
REPLY_SECONDS = Histogram(
    "tandem_reply_seconds",
    "Time from receiving an update to sending its reply",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)
QUEUE_DEPTH = Gauge("tandem_queue_depth", "Items waiting", ["queue"])
ERRORS = Counter("tandem_errors", "Failures, whether or not a retry succeeded", ["kind"])
REFUSED = Counter("tandem_refused", "Updates deliberately left unanswered", ["reason"])
RATINGS = Counter("tandem_ratings", "Ratings and corrections given", ["rating"])
