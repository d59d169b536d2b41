export interface Product {
  name: string;
  cents: number;
}

export async function product(id: string): Promise<Product> {
  return (await fetch(`/api/products/${id}`)).json();
}
