#include "tests/support/browser.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/files.h"

namespace arenascope::testing {

Browser::Browser() {
    // Chromium wants the protocol on descriptors 3 and 4.
    QStringList arguments{"-c",
                          R"(exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null)",
                          "chromium",
                          "--headless",
                          "--disable-gpu",
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--no-first-run",
                          "--host-resolver-rules=MAP * ~NOTFOUND",
                          "--remote-debugging-pipe",
                          "--user-data-dir=" + folder_.filePath("profile")};
    if (geteuid() == 0) {
        arguments << "--no-sandbox";  // Chromium does not start as root without it.
    }
    process_.start("sh", arguments);
    const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}}).value("targetId");
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})
                   .value("sessionId")
                   .toString();
    call("Page.enable");
    call("Runtime.enable");
}

Browser::~Browser() {
    process_.closeWriteChannel();  // It ends when the pipe does.
    if (!process_.waitForFinished()) {
        process_.kill();
    }
}

void Browser::open(const std::string& html, int width) {
    const bool isPhone = width < 600;
    const QString file = folder_.filePath(QString("page%1.html").arg(lastId_));
    writeFile(file.toStdString(), html);
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 850}, {"deviceScaleFactor", 1}, {"mobile", isPhone}});
    call("Emulation.setTouchEmulationEnabled", {{"enabled", isPhone}});
    loaded_ = false;
    pageError_.clear();
    call("Page.navigate", {{"url", QString("file://" + file)}});
    while (!loaded_) {
        nextMessage();
    }
}

QString Browser::evaluate(const QString& script) {
    const QJsonObject answer = call(
        "Runtime.evaluate",
        {{"expression", QString("(async () => {%1})().then(String)").arg(script)}, {"awaitPromise", true}});
    require(!answer.contains("exceptionDetails") && pageError_.isEmpty(), "the page failed: {} {}",
            pageError_.toStdString(), QJsonDocument(answer).toJson().toStdString());
    return answer["result"]["value"].toString();
}

void Browser::tap(const QString& script) {
    const QStringList point = evaluate(script).split(',');
    const QJsonObject finger{{"x", point.at(0).toDouble()}, {"y", point.at(1).toDouble()}};
    evaluate("window.clicked = new Promise(done => addEventListener('click', done, {once: true}));");
    call("Input.dispatchTouchEvent", {{"type", "touchStart"}, {"touchPoints", QJsonArray{finger}}});
    call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", QJsonArray()}});
    evaluate("await clicked;");
}

void Browser::press(const QString& key) {
    for (const char* type : {"keyDown", "keyUp"}) {
        call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
    }
}

int Browser::printedPages() {
    const QJsonObject printed = call("Page.printToPDF", {{"paperWidth", 8.27}, {"paperHeight", 11.69}});
    return static_cast<int>(
        QByteArray::fromBase64(printed["data"].toString().toLatin1()).count("/Type /Page\n"));
}

QJsonObject Browser::call(const QString& method, const QJsonObject& parameters) {
    QJsonObject request{{"id", ++lastId_}, {"method", method}, {"params", parameters}};
    if (!session_.isEmpty()) {
        request["sessionId"] = session_;
    }
    process_.write(QJsonDocument(request).toJson(QJsonDocument::Compact).append('\0'));
    while (true) {
        if (const QJsonObject message = nextMessage(); message["id"] == lastId_) {
            require(!message.contains("error"), "chromium: {}",
                    message["error"]["message"].toString().toStdString());
            return message["result"].toObject();
        }
    }
}

QJsonObject Browser::nextMessage() {
    constexpr int patience = 120'000;
    while (!unread_.contains('\0')) {
        const bool answers = process_.waitForReadyRead(patience);
        require(answers, "chromium does not answer: {}", process_.readAllStandardError().toStdString());
        unread_ += process_.readAllStandardOutput();
    }
    const qsizetype end = unread_.indexOf('\0');
    QJsonObject message = QJsonDocument::fromJson(unread_.left(end)).object();
    unread_.remove(0, end + 1);
    loaded_ = loaded_ || message.value("method") == "Page.loadEventFired";
    if (message.value("method") == "Runtime.exceptionThrown") {
        pageError_ = QJsonDocument(message).toJson();
    }
    return message;
}

}  // namespace arenascope::testing
