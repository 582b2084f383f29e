"""A sound server. Its retry policy, on httpx and tenacity, is in ../lib/call.py."""

from call import call_crm
from invoices import invoice_tools
from mcp_stdio import serve

if __name__ == "__main__":
    serve(invoice_tools(call_crm))
