#pragma once

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace arenascope::testing {

/// A headless Chromium without a network, driven through its DevTools protocol over a pipe.
class Browser {
public:
    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// A width below 600 pixels makes it a phone, with touch.
    void open(const std::string& html, int width = 1200);

    /// What the body of this function returns, as text. Fails if the page has thrown an error.
    QString evaluate(const QString& script);

    /// Touches the point, in the window's pixels, that the script returns as [x, y].
    void tap(const QString& script);
    void press(const QString& key);

    /// The number of A4 pages that it prints on.
    int printedPages();

private:
    QJsonObject call(const QString& method, const QJsonObject& parameters = {});
    QJsonObject nextMessage();

    QTemporaryDir folder_;
    QProcess process_;
    QByteArray unread_;
    QString session_;
    QString pageError_;
    bool loaded_ = false;
    int lastId_ = 0;
};

}  // namespace arenascope::testing
