import app


async def test_class_is_replaced(monkeypatch):
    monkeypatch.setattr(app, "Client", app.SyncClient)
    app.Client().send("x")
