import app


async def test_a(monkeypatch):
    monkeypatch.setattr(app, "Client", app.SyncClient)
    app.Client().send("x")
