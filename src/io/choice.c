#include "io/choice.h"

#include "io/input.h"

#include <inttypes.h>

static void list_name(aclop_choice *choice, aclop_span name) {
    const aclop_shown shown = aclop_show(name);
    const size_t used = strlen(choice->list);
    if (used + strlen(shown.chars) + sizeof ", " <= sizeof choice->list) {
        (void)snprintf(choice->list + used, sizeof choice->list - used, "%s%s",
                       choice->listed++ ? ", " : "", shown.chars);
    }
}

static bool fits(const char *wanted, aclop_span name) {
    size_t same = 0;
    while (same < name.length && wanted[same] && wanted[same] == name.chars[same]) {
        same++;
    }
    return same == name.length && strchr(":[", wanted[same]); /* or the end */
}

bool aclop_offer(aclop_choice *choice, aclop_span name) {
    if (choice->listed == choice->offered++) {
        list_name(choice, name);
    }
    if (choice->wanted) {
        if (name.length < choice->length || !fits(choice->wanted, name)) {
            return false;
        }
        choice->matches = name.length > choice->length ? 0 : choice->matches;
        choice->length = name.length;
    }
    return ++choice->matches == 1;
}

bool aclop_offers_are_over_limit(const aclop_choice *choice) {
    return choice->offered > ACLOP_MOST_ENTRIES;
}

aclop_status aclop_conclude_choice(const aclop_choice *choice) {
    if (aclop_offers_are_over_limit(choice)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it holds more than %d tensors, which is the limit",
                          ACLOP_MOST_ENTRIES);
    }
    if (choice->matches == 1) {
        return ACLOP_OK;
    }
    if (choice->offered == 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it holds no tensor");
    }
    char more[40] = "";
    if (choice->listed < choice->offered) {
        (void)snprintf(more, sizeof more, " and %" PRId64 " more",
                       choice->offered - choice->listed);
    }
    if (!choice->wanted) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "it holds %" PRId64 " tensors, so add #NAME: %s%s",
                          choice->offered, choice->list, more);
    }
    if (choice->matches > 1) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it holds %" PRId64 " tensors named '%s'", choice->matches,
                          aclop_show((aclop_span){choice->wanted, choice->length}).chars);
    }
    return ACLOP_FAIL(ACLOP_ERR_PARAM, "it holds no tensor named '%s', only %s%s",
                      aclop_show((aclop_span){choice->wanted, strcspn(choice->wanted, ":[")}).chars,
                      choice->list, more);
}
