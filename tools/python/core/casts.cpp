#include "tools/python/core/casts.hpp"

#include "libkrige/core/parallel.hpp"

namespace krige::python {

py::handle to_numpy(Numbers numbers) {
  return py::module_::import("numpy").attr("asarray")(std::move(numbers)).release();
}

Numbers numbers_of(const Matrix& matrix) {
  Numbers numbers{std::vector<double>(matrix.rows() * matrix.columns()),
                  {static_cast<py::ssize_t>(matrix.rows()), static_cast<py::ssize_t>(matrix.columns())}};
  parallel_chunks(matrix.panels(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      double* row = numbers.values.data() + i * matrix.columns();
      for (std::size_t p = begin; p < end; ++p)
        std::copy_n(matrix.panel(p, i), matrix.width(p), row + p * Matrix::kPanel);
    }
  });
  return numbers;
}

Numbers from_numpy(py::handle array, int axes) {
  const py::buffer_info buffer = py::reinterpret_borrow<py::buffer>(array).request();
  if (buffer.format != "d" || buffer.ndim != axes || PyBuffer_IsContiguous(buffer.view(), 'C') == 0)
    throw py::type_error(fmt::format("expected a contiguous float64 array with {} axes", axes));
  const auto* first = static_cast<const double*>(buffer.ptr);
  return {{first, first + buffer.size}, buffer.shape};
}

py::str to_text(const std::string& bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

}  // namespace krige::python
