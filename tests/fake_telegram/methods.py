"""The Bot API's methods, under their own names. Each gets parameters whose types are already checked."""

from tests.fake_telegram.content import (
    MEGABYTE,
    check_inline_answer,
    check_menu,
    keyboard_of,
    photo_size,
    text_of,
)
from tests.fake_telegram.errors import ApiError, require
from tests.fake_telegram.schema import Upload

REACTIONS = set("👍👎❤🔥🥰👏😁🤔🎉🙏👌💯🤝✍👀🫡🆒🤗🤷")  # Some of Telegram's; it has no flags and no tick.


class Methods:
    def __init__(self, telegram):
        self.telegram = telegram

    def getMe(self, _):
        return self.telegram.bot | {
            "can_join_groups": True,
            "can_read_all_group_messages": not self.telegram.privacy,
            "supports_inline_queries": self.telegram.inline_mode,
        }

    def getUpdates(self, params):
        return self.telegram.updates.poll(**params)

    def setWebhook(self, params):
        return self.telegram.updates.set_webhook(**params)

    def deleteWebhook(self, params):
        return self.telegram.updates.set_webhook("", **params)

    def getWebhookInfo(self, _):
        updates = self.telegram.updates
        info = {"url": updates.webhook or "", "pending_update_count": len(updates.pending)}
        if updates.webhook_statuses and (status := updates.webhook_statuses[-1]) >= 300:
            info["last_error_message"] = f"Wrong response from the webhook: {status}"
        return info | {"has_custom_certificate": False}

    def sendMessage(self, params):
        return self._send(params, [(text_of(params), None)])[0]

    def sendPhoto(self, params):
        return self._send(params, [self._photo(params["photo"], params)])[0]

    def sendMediaGroup(self, params):
        require(2 <= len(params["media"]) <= 10, "an album holds 2 to 10 items")
        album = {"media_group_id": str(next(self.telegram.ids))}
        photos = [
            self._photo(params.get(item["media"].removeprefix("attach://")), item) for item in params["media"]
        ]
        return self._send(params, [(fields | album, upload) for fields, upload in photos])

    def sendDocument(self, params):
        upload = self._upload(params["document"])
        require(0 < len(upload.content) <= 50 * MEGABYTE, "file is empty or too big")
        document = self.telegram.store(upload) | {"file_name": upload.name}
        return self._send(params, [({"document": document, **text_of(params, "caption")}, upload)])[0]

    def sendChatAction(self, params):
        self._chat(params)
        return True

    def editMessageText(self, params):
        return self._edit(params, text_of(params), {"text", "entities"})

    def editMessageCaption(self, params):
        return self._edit(params, text_of(params, "caption"), {"caption", "caption_entities"})

    def editMessageReplyMarkup(self, params):
        return self._edit(params, {}, set())

    def deleteMessage(self, params):
        message = self._message(params, "message to delete not found")
        chat = message.chat
        allowed = chat.private or chat.bot_status == "administrator" or message.request
        if not allowed or self.telegram.clock.date() - message.data["date"] > 48 * 3600:
            raise ApiError(400, "message can't be deleted")
        message.delete()
        return True

    def setMessageReaction(self, params):
        emoji = [reaction["emoji"] for reaction in params.get("reaction", [])]
        require(len(emoji) <= 1 and REACTIONS.issuperset(emoji), "REACTION_INVALID")
        self._message(params, "message to react not found").reaction = emoji[0] if emoji else None
        return True

    def answerCallbackQuery(self, params):
        require(len(params.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        return self._answer("callback_query", params)

    def answerInlineQuery(self, params):
        check_inline_answer(params)
        return self._answer("inline_query", params)

    def setMyCommands(self, params):
        check_menu(params)
        scope = params.get("scope", {"type": "default"})["type"]
        menu = {command["command"]: command["description"] for command in params["commands"]}
        self.telegram.menus[scope, params.get("language_code", "")] = menu
        return True

    def setMyDescription(self, params):
        require(len(params.get("description", "")) <= 512, "BOT_DESCRIPTION_INVALID")
        return True

    def setMyShortDescription(self, params):
        require(len(params.get("short_description", "")) <= 120, "BOT_SHARETEXT_INVALID")
        return True

    def getChatMember(self, params):
        if not (user := self._user(params["user_id"])):
            raise ApiError(400, "user not found")
        return self._chat(params).member(user)

    def getChatAdministrators(self, params):
        chat = self._chat(params)
        require(not chat.private, "there are no administrators in the private chat")
        admins = [user for user, status in chat.statuses.items() if status in ("creator", "administrator")]
        return [chat.member(self._user(user)) for user in admins]

    def leaveChat(self, params):
        self._chat(params).statuses[self.telegram.bot["id"]] = "left"
        return True

    def getFile(self, params):
        file_id = params["file_id"]
        size = len(self._upload(file_id).content)
        if size > 20 * MEGABYTE:
            raise ApiError(400, "file is too big")
        return {
            "file_id": file_id,
            "file_unique_id": file_id,
            "file_size": size,
            "file_path": f"files/{file_id}",
        }

    def _user(self, number):
        if number == self.telegram.bot["id"]:
            return self.telegram.bot
        return self.telegram.users[number].data if number in self.telegram.users else None

    def _chat(self, params):
        if not (chat := self.telegram.chats.get(params.get("chat_id"))):
            raise ApiError(400, "chat not found")
        chat.check_access()
        return chat

    def _message(self, params, complaint):
        message = self._chat(params).messages.get(params.get("message_id"))
        if not message or message.deleted:
            raise ApiError(400, complaint)
        return message

    def _upload(self, file):
        upload = file if isinstance(file, Upload) else self.telegram.files.get(file)
        require(upload, "wrong file identifier")
        return upload

    def _photo(self, file, params):
        upload = self._upload(file)
        return {
            "photo": [self.telegram.store(upload) | photo_size(upload)],
            **text_of(params, "caption"),
        }, upload

    def _send(self, params, contents):
        keyboard, chat = keyboard_of(params), self._chat(params)
        if not chat.text_allowed:
            raise ApiError(400, "not enough rights to send text messages to the chat")
        if not chat.photos_allowed and "photo" in contents[0][0]:
            raise ApiError(400, "not enough rights to send photos to the chat")
        parent = self._replied_to(chat, params.get("reply_parameters"))
        if topic := params.get("message_thread_id", parent and parent.topic):
            chat.check_topic(topic)
        self.telegram.flood.admit(chat)
        sent = []
        for fields, upload in contents:
            message = chat.post({"from": self.telegram.bot, **fields, **keyboard}, parent, topic)
            message.request, message.file = params, upload
            sent.append(message.to_json())
        return sent

    def _replied_to(self, chat, reply):
        if not reply:
            return None
        parent = chat.messages.get(reply["message_id"])
        if not parent or parent.deleted:
            if reply.get("allow_sending_without_reply"):
                return None
            raise ApiError(400, "message to be replied not found")
        require(len(reply.get("quote", "")) <= 1024, "QUOTE_TEXT_INVALID")
        if reply.get("quote", "") not in parent.text:
            raise ApiError(400, "QUOTE_TEXT_INVALID")
        return parent

    def _edit(self, params, fields, replacing):
        fields, replacing = fields | keyboard_of(params), replacing | {"reply_markup"}
        message = self._message(params, "message to edit not found")
        require(message.request, "message can't be edited")
        require("text" not in fields or "text" in message.data, "there is no text in the message to edit")
        if all(message.data.get(name) == fields.get(name) for name in replacing):
            raise ApiError(400, "message is not modified")
        self.telegram.flood.admit(message.chat)
        message.rewrite(fields, replacing)
        return message.to_json()

    def _answer(self, kind, params):
        query = self.telegram.queries.pop((kind, params[f"{kind}_id"]), None)
        if not query or self.telegram.clock.now() > query.expires:
            raise ApiError(400, "query is too old and response timeout expired or query ID is invalid")
        query.answer = params
        return True
