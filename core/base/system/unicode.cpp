#include "core/base/system/unicode.h"

#include <iconv.h>
#include <memory>

#include "core/base/error.h"

namespace arenascope {

std::string utf8OfUtf16(std::string text) {
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    std::string converted(text.size() * 2, '\0');
    char* from = text.data();
    char* to = converted.data();
    std::size_t unread = text.size();
    std::size_t room = converted.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    require(unread == 0, "it is marked as UTF-16, but is something else from byte {}", text.size() - unread);
    converted.resize(converted.size() - room);
    return converted;
}

}  // namespace arenascope
