#include <QMenu>

#include "tests/app/window/window_driver.h"
#include "tests/support/compiled_programs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class DeviceTrainingTest : public QObject {
    Q_OBJECT

    static void trigger(WindowDriver& user, const QString& title) {
        for (QAction* action : user.window.menu(Menu::File)->actions()) {
            if (action->text().remove('&').startsWith(title)) {
                action->trigger();
            }
        }
    }

private slots:
    void theProgramsStateComesBackAsAModel() {
        WindowDriver user("shapes.circle", {.training = {.mode = Mode::Training}});
        user.withFileAnswer(user.scratchFile("net.c"), [&] { trigger(user, "Compile to C"); });
        writeFile(user.scratchFile("main.c"), R"(#include <stdio.h>
#include "net.h"
static void give(void* file, const void* bytes, size_t size) { fwrite(bytes, 1, size, file); }
int main(void) {
    static float arena[NET_ARENA_SIZE];
    FILE* state = fopen("state", "wb");
    net_init(arena);
    net_train(arena, 0.1F);
    net_save(arena, give, state);
    return fclose(state);
}
)");
        VERIFY_NO(failureOfCProgram(user.scratchFile("").c_str()));
        const Path trained = user.scratchFile("trained.circle");
        user.withFileAnswers({user.scratchFile("state"), trained}, [&] { trigger(user, "Merge"); });
        QCOMPARE(user.window.error(), "");
        const std::string_view before = asText(user.document().model()->file.bytes);
        QVERIFY(readFile(trained).size() == before.size() && readFile(trained) != before);
    }
};

const Suite<DeviceTrainingTest> deviceTrainingTest;

}  // namespace arenascope::testing

#include "device_training_test.moc"
