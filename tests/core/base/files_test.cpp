#include "core/base/files.h"

#include <QDir>
#include <QTemporaryDir>
#include <csignal>
#include <sys/resource.h>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void replacesAFileThroughItsLink() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("план 1.txt").toStdString();
        const Path link = folder.filePath("link").toStdString();
        writeFile(file, "old");
        std::filesystem::create_symlink(file, link);
        writeFile(link, "new");
        QCOMPARE(readFile(file), "new");
        VERIFY_CONTAINS(errorOf([&] { requireNotInput(link, {file}); }), "would replace an input");
    }

    void refusesAReadOnlyFile() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("kept").toStdString();
        writeFile(file, "old");
        permissions(file, std::filesystem::perms::owner_read);
        VERIFY_CONTAINS(errorOf([&] { writeFile(file, "new"); }), "read-only");
        QCOMPARE(readFile(file), "old");
    }

    void bytesOutliveChangesToTheirFile() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("model").toStdString();
        writeFile(file, "weights");
        const SharedData small = loadFile(file, FileAccess::Map);
        resize_file(file, 65 << 20);
        const SharedData large = loadFile(file);
        QVERIFY(
            std::ranges::equal(loadFile(file, FileAccess::Map).bytes.first(4096), large.bytes.first(4096)));
        resize_file(file, 0);
        QCOMPARE(asText(small.bytes), "weights");
        QCOMPARE(asText(large.bytes.first(7)), "weights");
        QCOMPARE(large.bytes.back(), std::byte{0});
    }

    void keepsTheOldFileWhenSpaceRunsOut() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("plan.json").toStdString();
        writeFile(file, "old");
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit tiny{16, before.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tiny);
        const QString error = errorOf([&] { writeFile(file, std::string(100, 'x')); });
        setrlimit(RLIMIT_FSIZE, &before);
        VERIFY_CONTAINS(error, "plan.json: cannot write it");
        QCOMPARE(readFile(file), "old");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"plan.json"});
    }

    void namesWhatCannotBeOpened() {
        const QTemporaryDir folder;
        const Path path = folder.path().toStdString();
        VERIFY_CONTAINS(errorOf([&] { readFile(path / "absent"); }), "absent: cannot open it: No such file");
        VERIFY_CONTAINS(errorOf([&] { readFile(path); }), "a folder");
        VERIFY_CONTAINS(errorOf([&] { writeFile(path / "absent/out", ""); }), "absent/out: cannot write it");
    }
};

const Suite<FilesTest> filesTest;

}  // namespace arenascope::testing

#include "files_test.moc"
