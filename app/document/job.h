#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <stop_token>

namespace arenascope {

/// Work off the UI thread, of which only the latest counts: starting again stops the earlier work and drops
/// its result.
class Job : public QObject {
    Q_OBJECT

public:
    /// Runs on the UI thread, and hands the result over.
    using Finish = std::function<void()>;
    /// Runs on another thread, so it must touch nothing but what it has captured by value.
    using Work = std::function<Finish(const std::stop_token&)>;

    /// What a cancelled job has found so far is either worthless or still worth showing.
    enum class OnCancel : std::int8_t { Drop, Finish };

    explicit Job(OnCancel onCancel = OnCancel::Drop) : onCancel_(onCancel) {}
    ~Job() override;

    void start(const QString& label, Work work);
    void cancel();

    /// Stops the work and drops its result, whatever the job's kind.
    void abandon();

    /// The destructor then waits for the whole work, instead of stopping it.
    void completeBeforeEnding() { completes_ = true; }

    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] const QString& label() const { return label_; }

signals:
    void busyChanged();
    void failed(const QString& message);
    void dropped();

private:
    void finish(std::uint64_t number, const Finish& handOver);

    OnCancel onCancel_;
    QThreadPool threads_;
    std::stop_source stop_;
    std::uint64_t latest_ = 0;
    bool busy_ = false;
    bool completes_ = false;
    QString label_;
};

}  // namespace arenascope
