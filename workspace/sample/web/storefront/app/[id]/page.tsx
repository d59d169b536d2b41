import { Price } from "@shop/kit";
import { use } from "react";

import { product } from "@/lib/api";

export default function Page({ id }: { id: string }) {
  const { name, cents } = use(product(id));
  return <h1>{name} <Price cents={cents} /></h1>;
}
