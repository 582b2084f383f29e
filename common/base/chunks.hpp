#pragma once

#include <boost/container/deque.hpp>

namespace faultdrill {

/// A list that grows at its end, and whose items keep their addresses. std::deque's blocks hold only three events.
template <typename Item>
using Chunks =
    boost::container::deque<Item, void, boost::container::deque_options_t<boost::container::block_size<128>>>;

}  // namespace faultdrill
