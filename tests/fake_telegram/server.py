"""The HTTP side: routes, bodies, the envelope and injected faults."""

import asyncio
import inspect
from dataclasses import dataclass

from aiohttp import web

from tests.fake_telegram.content import MEGABYTE
from tests.fake_telegram.errors import ApiError, Violation, require
from tests.fake_telegram.faults import Fault
from tests.fake_telegram.methods import Methods
from tests.fake_telegram.schema import TABLE, Upload, check_result, decode_request

METHODS = {name.lower(): name for name in TABLE["methods"]}


@dataclass
class Call:
    method: str
    params: dict
    fault: Fault | ApiError | None = None


class Server:
    def __init__(self, telegram):
        self.telegram = telegram
        self.port = 0
        self.released = asyncio.Event()
        self._methods = Methods(telegram)

    async def start(self):
        app = web.Application(client_max_size=60 * MEGABYTE)
        app.router.add_route("*", "/bot{token}/{method}", self._call)
        app.router.add_get("/file/bot{token}/files/{file_id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self):
        await self._runner.cleanup()

    async def _call(self, request):
        try:
            return await self._answer(request, await self._read(request))
        except ApiError as error:
            if isinstance(error, Violation):
                self.telegram.violations.append(f"{request.match_info['method']}: {error}")
            return web.json_response(error.envelope(), status=error.code)
        finally:
            self.telegram.changed.set()

    async def _read(self, request):
        if request.match_info["token"] != self.telegram.token:
            raise ApiError(401)
        if not (method := METHODS.get(request.match_info["method"].lower())):
            raise ApiError(404)
        require(request.content_type != "application/json", "send a form or multipart body")
        form = dict(request.query)
        for name, value in (await request.post()).items():
            form[name] = (
                Upload(value.filename, value.file.read()) if isinstance(value, web.FileField) else value
            )
        params = decode_request(method, form)
        call = Call(method, params, self.telegram.faults.next_for(method, params))
        self.telegram.calls.append(call)
        return call

    async def _answer(self, request, call):
        if isinstance(call.fault, ApiError):
            return web.json_response(call.fault.envelope(), status=call.fault.code)
        if call.fault is Fault.BAD_GATEWAY:
            return web.Response(status=502, text="<html>502 Bad Gateway</html>", content_type="text/html")
        result = None if call.fault is Fault.DROPPED else await self._perform(call)
        if call.fault is Fault.LATE:
            self.telegram.changed.set()
            await self.released.wait()
        if call.fault in (Fault.DROPPED, Fault.UNANSWERED) and request.transport:
            request.transport.abort()
        return web.json_response({"ok": True, "result": result})

    async def _perform(self, call):
        result = getattr(self._methods, call.method)(call.params)
        if inspect.isawaitable(result):
            self.telegram.changed.set()
            return await result  # Updates, each checked when it was made.
        check_result(call.method, result)
        return result

    async def _download(self, request):
        if request.match_info["token"] != self.telegram.token:
            return web.json_response(ApiError(401).envelope(), status=401)
        if not (upload := self.telegram.files.get(request.match_info["file_id"])):
            return web.json_response(ApiError(404).envelope(), status=404)
        return web.Response(body=upload.content)
