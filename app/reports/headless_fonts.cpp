#include "app/reports/headless_fonts.h"

#include <QGuiApplication>
#include <array>

#include "app/widgets/no_display.h"

namespace arenascope {

HeadlessFonts::HeadlessFonts() {
    static std::string name = "arenascope";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    static int count = 1;
    if (QCoreApplication::instance() == nullptr) {
        useNoDisplay();
        application_ = std::make_unique<QGuiApplication>(count, arguments.data());
    }
}

HeadlessFonts::~HeadlessFonts() = default;

}  // namespace arenascope
