"""Corrections take effect in their own chat: on the translation, and on its sentences from then on."""

from sqlalchemy.orm import Session

from bot.conversation import history
from bot.store import chats, feedback, records
from bot.store.tables import Feedback, Record
from bot.styled import Styled
from translator_core import split_correction
from translator_core.runtime.config import PHOTO


def correct(session: Session, record: Record, person_id: int, text: Styled, applied: bool = True) -> None:
    """Store a correction. Unless it is `applied`, it is a suggestion and changes nothing."""
    correction_id = feedback.correct(session, record, person_id, text)
    if applied:
        apply(session, record.chat_id, correction_id)


def apply(session: Session, chat_id: int, correction_id: int) -> None:
    correction = feedback.correction(session, chat_id, correction_id)
    if correction is None or correction.applied or not (correction.source and correction.correction):
        return
    source, text = correction.source, correction.correction.text
    sentences = split_correction(source.text, text, correction.target_language, source.styles)
    # A caption's correction is found by its photo.
    feedback.apply(session, correction, [] if correction.source_language == PHOTO else sentences)
    chats.change_chat(session, chat_id, has_corrections=True)
    if (record := records.get(session, chat_id, correction.record_id)) and record.source == source:
        records.rewrite(session, history.corrected(record, correction.correction), keep_text=True)


def undo(session: Session, chat_id: int, correction_id: int) -> None:
    """An earlier correction of the same text, if there is one, counts again."""
    if correction := feedback.correction(session, chat_id, correction_id):
        if record := without(session, correction):
            records.rewrite(session, record, keep_text=True)
        feedback.remove_correction(session, correction)


def without(session: Session, correction: Feedback) -> Record | None:
    """Its translation as it would be with the correction undone; none if that changes nothing."""
    record = records.get(session, correction.chat_id, correction.record_id)
    if record is None or record.correction is None:
        return None
    others = [it for it in feedback.applied_to(session, record) if it.id != correction.id]
    text = others[-1].correction if others else None
    return None if text == record.correction else history.corrected(record, text)
