"""The methods of the Bot API that a bot needs for topics, buttons and a check of its set-up."""

import time
from collections.abc import Mapping

from dshm_e2e.mobile.telegram.groups import BOT, BotApiError, Group, Json, bad_request, person
from dshm_e2e.mobile.telegram.updates import Updates

MAX_TOAST_CHARACTERS = 200
_GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")

type Parameters = Mapping[str, str]


class BotApi:
    def __init__(self, token: str) -> None:
        self.token = token
        self.webhook = ""
        self.groups: dict[int, Group] = {}
        self.updates = Updates()
        self._open_queries: set[str] = set()
        self._written: dict[int, Json] = {}

    def write(self, group_id: int, thread_id: int, user_id: int, content: Json) -> int:
        """A person's message. Returns the id of its update."""
        message = self.groups[group_id].add_message(person(user_id), thread_id, time.time(), content)
        self._written[self.updates.next_id] = message
        return self.updates.add({"message": message})

    def rewrite(self, update: int, text: str) -> int:
        """The author edits the message of that update. Returns the id of the new update."""
        return self.updates.add(
            {"edited_message": self._written[update] | {"text": text, "edit_date": int(time.time())}}
        )

    def press(self, group_id: int, message_id: int, user_id: int, data: str) -> int:
        """Returns the id of its update, which is that of its query too."""
        self._open_queries.add(query_id := str(self.updates.next_id))
        message = dict(self.groups[group_id].messages[message_id])
        query = {"id": query_id, "from": person(user_id), "chat_instance": "1", "message": message, "data": data}
        return self.updates.add({"callback_query": query})

    def group(self, parameters: Parameters) -> Group:
        if (group := self.groups.get(int(parameters.get("chat_id", 0)))) is None:
            raise bad_request("chat not found")
        group.admit_bot()
        return group

    async def call(self, token: str, method: str, parameters: Parameters) -> object:
        if token != self.token:
            raise BotApiError(401, "Unauthorized")
        match method:
            case "getMe":
                return {**BOT, "can_join_groups": True, "can_read_all_group_messages": False}
            case "getWebhookInfo":
                return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}
            case "getUpdates" if self.webhook:
                raise BotApiError(409, "Conflict: can't use getUpdates method while webhook is active")
            case "getUpdates":
                return await self.updates.poll(parameters)
            case "answerCallbackQuery":
                return self._answer(parameters)
            case "sendMessage":
                return self.group(parameters).send(parameters, time.time())
            case "editMessageText":
                return self.group(parameters).edit(parameters, time.time())
            case "sendChatAction":
                self.group(parameters).require_topic(int(parameters.get("message_thread_id", 0)))
                return True
            case "getChat":
                more = {"accent_color_id": 0, "max_reaction_count": 11}
                return self.group(parameters).described() | more | {"accepted_gift_types": dict.fromkeys(_GIFTS, False)}
            case "getChatMember":
                return self.group(parameters).member(int(parameters["user_id"]))
            case "getChatAdministrators":
                group = self.group(parameters)
                return [group.member(group.members[0])]
        raise BotApiError(404, "Not Found")

    def _answer(self, parameters: Parameters) -> bool:
        if len(parameters.get("text", "")) > MAX_TOAST_CHARACTERS:
            raise bad_request("MESSAGE_TOO_LONG")
        if parameters["callback_query_id"] not in self._open_queries:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        self._open_queries.remove(parameters["callback_query_id"])
        return True
