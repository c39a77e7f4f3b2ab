#include "gpu_hw/product.h"

#include "gtest/gtest.h"

namespace heddle::hw {
namespace {

TEST(ProductTest, FindsNamesAliasesAndIds) {
  const Product* skylake = FindProduct("skl");
  ASSERT_NE(skylake, nullptr);
  EXPECT_EQ(skylake->Eus(), 24u);
  EXPECT_EQ(FindProduct("GEN9"), skylake);
  EXPECT_EQ(FindProduct("0x191B"), skylake);
  EXPECT_EQ(FindProduct("jsl")->generation, &kGen11);
  EXPECT_EQ(FindProduct("0x0d26")->Eus(), 40u);
  EXPECT_EQ(FindProduct("tgl")->Threads(), 672u);
  EXPECT_EQ(FindProduct("tgl")->generation, &kGen12Lp);
}

TEST(ProductTest, RefusesWhatIsNotInTheTable) {
  for (const char* name : {"", "dg2", "0x", "0x1912z", "0x11912", "0x56a0"})
    EXPECT_EQ(FindProduct(name), nullptr) << name;
}

TEST(ProductTest, EachPciIdBelongsToOneRow) {
  for (const Product& product : Products()) {
    for (const uint16_t pci_id : product.pci_ids) EXPECT_EQ(FindProductByPciId(pci_id), &product) << pci_id;
  }
}

TEST(ProductTest, TheLargestGroupFitsASubsliceAtSimd8) {
  for (const Product& product : Products()) {
    const Generation& generation = *product.generation;
    EXPECT_LE(product.MaxWorkGroupSize() / 8, product.ThreadsPerSubslice()) << product.description;
    EXPECT_GE(product.MaxWorkGroupSize(), 128u) << product.description;
    EXPECT_LE(generation.max_work_group_size / 8, generation.max_threads_per_group) << product.description;
  }
}

}  // namespace
}  // namespace heddle::hw
